defmodule Shop.Order do
  @moduledoc """
  One purchase.

  More that is hidden.
  """
  use Ecto.Schema
  @behaviour Shop.Reader
  import Shop.Tax, only: [levy: 1]
  alias Shop.{Money, Store}
  alias Shop.Cache, as: Memo

  # How many orders a page holds.
  @limit 20
  @type t :: %__MODULE__{}
  @callback find(id :: integer) :: t

  schema "orders" do
    field :hidden, :string
  end

  @doc "Adds up the lines."
  @spec total(t, atom) :: Money.t()
  def total(%{lines: lines} = order, currency \\ :euro) when is_atom(currency) do
    # TODO: add tax
    hidden = Money.sum(lines)
    if order, do: hidden |> levy() |> round_up
    Enum.map(lines, &check/1)
    Enum.map(lines, fn line -> line.price end)
  end

  defp connect, do: System.get_env("DATABASE_URL")
  def empty?(order), do: query("SELECT id FROM order_lines", order)
  defmacro twice(code), do: code
  defdelegate save(order), to: Store

  defmodule Line do
    def new(), do: %Line{}
  end
end

defprotocol Shop.Priced do
  @doc "What it costs."
  def price(item)
end

defimpl Shop.Priced, for: Shop.Order do
  def price(_order), do: 0
end

defmodule Shop.Router do
  scope "/admin", Shop do
    get "/orders/:id", OrderController, :show
  end

  post "/carts" do
    send_resp(conn, 200, "hidden")
  end
end

defmodule Shop.CartTest do
  describe "a cart" do
    test "starts empty", %{conn: conn} do
      assert get(conn, "/hidden")
    end
  end
end
