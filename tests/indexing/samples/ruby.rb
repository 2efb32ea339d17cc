require "json"
require_relative "shop/cart"

module Shop
  LABEL = "hidden"
  Point = Struct.new(:x, :y)

  # What a customer has bought.
  class Order < ActiveRecord::Base
    include Comparable
    extend Billing::Totals
    self.table_name = "orders"
    attr_reader :buyer, :lines
    scope :paid, -> { where(state: "hidden") }

    # Finds one by its number.
    def self.lookup(number, strict: true)
      hidden = ENV["SHOP_REGION"] || ENV.fetch("SHOP_ZONE", "hidden")
      options["hidden"] = hidden
      Cart.new(hidden).total # TODO: cache
    end

    class << self
      def import(file) = parse(file)
    end

    # Sets the total.
    private def total=(amount)
      round amount
    end
  end
end

Rails.application.routes.draw do
  root "pages#home"
  get "orders/:id", to: "orders#show"
  post "/orders" => "orders#create"
  match "search", to: "search#run", via: [:get, :post]
  namespace :admin do
    resources :users
    delete "cache", to: "caches#clear"
  end
  get "about"
end

class App < Sinatra::Base
  get "/health" do
    "hidden"
  end
  post("/echo") { "hidden" }
end

RSpec.describe Shop::Order do
  context "when paid" do
    it "has a total" do
      get "/hidden"
      post "/hidden", params: { to: "hidden" }
      client.get("/hidden") { |hidden| hidden }
      expect(order).to include(Line)
    end
  end
end

class OrderTest < Minitest::Test
  def test_total
    get "/hidden"
  end

  test "rounds down" do
    assert_equal 1, round(1.2)
  end
end

def with_locals
  Class.new { attr_reader :hidden }
end
