from decimal import Decimal

import pytest
from cart import VAT_PERCENT, Cart


def cart_of(country, price, quantity=1):
    cart = Cart(country)
    cart.add(price, quantity)
    return cart


@pytest.mark.parametrize("quantity", range(1, 13))
@pytest.mark.parametrize("cents", [1, 99, 250, 1999, 12000])
def test_net_is_price_times_quantity(cents, quantity):
    assert cart_of("de", Decimal(cents) / 100, quantity).net() * 100 == cents * quantity


def test_vat_rounds_half_up():
    assert cart_of("de", "1.50").vat() == Decimal("0.29")


@pytest.mark.parametrize("hundreds", range(1, 11))
@pytest.mark.parametrize("country", VAT_PERCENT)
def test_vat_follows_the_country(country, hundreds):
    assert cart_of(country, 100, hundreds).vat() == VAT_PERCENT[country] * hundreds


@pytest.mark.parametrize("price", [1, 5, 10, 20, 35, 49])
@pytest.mark.parametrize("country", VAT_PERCENT)
def test_small_orders_pay_shipping(country, price):
    assert cart_of(country, price).shipping() > 0


@pytest.mark.parametrize("price", [50, 51, 100, 999])
@pytest.mark.parametrize("country", VAT_PERCENT)
def test_large_orders_ship_free(country, price):
    assert cart_of(country, price).shipping() == 0


@pytest.mark.parametrize("quantity", [0, -1])
def test_quantity_must_be_positive(quantity):
    with pytest.raises(ValueError, match="at least 1"):
        cart_of("de", 1, quantity)
