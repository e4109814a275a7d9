"""A shopping cart with two faults, left in so that its tests fail."""

import logging
from decimal import Decimal

log = logging.getLogger("cart")

CENT = Decimal("0.01")
VAT_PERCENT = {"de": 19, "es": 21, "fr": 20, "it": 22, "nl": 21}
SHIPPING = {"de": Decimal("3.90"), "es": Decimal("6.50"), "fr": Decimal("5.90"), "it": Decimal("6.50")}


class Cart:
    def __init__(self, country):
        self.country = country
        self.items = []

    def add(self, price, quantity=1):
        if quantity < 1:
            raise ValueError(f"quantity must be at least 1, not {quantity}")
        log.info("adding %d at %s", quantity, price)
        self.items.append((Decimal(price), quantity))

    def net(self):
        return sum((price * quantity for price, quantity in self.items), Decimal(0))

    def vat(self):
        return (self.net() * VAT_PERCENT[self.country] / 100).quantize(CENT)

    def shipping(self):
        return SHIPPING[self.country] if self.net() < 50 else Decimal(0)
