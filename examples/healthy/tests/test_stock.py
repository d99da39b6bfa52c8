import unittest
from collections import Counter

from pantry.stock import use


class Stock(unittest.TestCase):
    def test_using_leaves_the_rest(self):
        stock = Counter(eggs=3)
        use(stock, "eggs", 1)
        self.assertEqual(stock["eggs"], 2)

    def test_using_too_much_is_refused(self):
        with self.assertRaises(ValueError):
            use(Counter(), "eggs", 1)
