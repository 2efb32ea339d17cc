local money = require("shop.money")
local levy = require "shop.tax".levy

--- How many orders a page holds.
local LIMIT = 20 -- hidden
VERSION = "hidden"

local Order = {}
Order.__index = Order

--- Makes one purchase.
function Order.new(id, ...)
  local hidden = setmetatable({}, Order)
  return hidden
end

--[[ Adds up the lines. ]]
function Order:total(currency)
  -- TODO: add tax
  for _, line in ipairs(self.lines) do self:check(line) end
  return money.sum(levy(currency))
end

Order.empty = function() return db:query("SELECT id FROM order_lines") end

local function connect()
  return os.getenv("DATABASE_URL")
end

local round = function(n) return n end

local handlers = {
  open = function(order) end,
  name = "hidden",
}

function shop.carts.clear() end

describe("a cart", function()
  it("starts empty", function()
    assert.is_true(Order.empty())
  end)
end)

return Order
