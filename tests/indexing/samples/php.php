<?php
namespace Shop\Http;

use Shop\Models\Cart;
use Shop\Billing\{Invoice, Tax as Duty};
require_once 'helpers.php';
include __DIR__ . '/legacy.php';

const LABEL = 'hidden';
define('SHOP_MODE', 'hidden');

interface Priced extends \Countable { public function price(): Money; }
trait Audited { protected function audit() {} }
enum State: string implements Labelled { case Open = 'hidden'; }

/**
 * What a customer has bought.
 */
#[ORM\Table(name: 'purchases')]
class Order extends Model implements Priced
{
    use Audited;
    public const LIMIT = 64;
    protected $table = 'orders';
    protected $label = 'hidden';

    /** Finds one by its number. */
    public static function lookup(int $number, ?Cart $cart = null): static
    {
        $hidden = getenv('SHOP_REGION') ?: env('SHOP_ZONE', 'hidden') ?: $_ENV['SHOP_AREA'];
        $cart?->total(Tax::RATE); // TODO: cache
        return new Order(Invoice::open($this->round($number)));
    }
}

#[Route('/orders')]
class OrderController
{
    #[Route('/{id}', name: 'hidden', methods: ['GET', 'HEAD'])]
    public function show(int $id) {}

    #[Route(path: '/import')]
    public function import() {}
}

function total(array $lines): int { return \Shop\sum($lines); }

Route::get('/carts', [CartController::class, 'index']);
Route::post('carts', 'CartController@store');
Route::middleware('auth')->delete('/carts/{id}', DropCart::class);
Route::match(['get', 'post'], '/search', function () { return 'hidden'; });
Route::resource('photos', PhotoController::class);
$app->get('/health', function ($request) { return 'hidden'; });
$group->put('/users/{id}', UpdateUser::class);

class OrderTest extends TestCase
{
    public function testTotal(): void
    {
        $this->get('/hidden');
        $client->post('/hidden', ['json' => 'hidden']);
        $cache->get('hidden', function () {});
    }

    #[Test]
    public function rounds(): void {}

    /** @test */
    public function adds(): void {}
}

it('has a total', function () { total([]); });
