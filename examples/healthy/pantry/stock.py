"""How much of each item there is."""

from collections import Counter


def use(stock: Counter[str], item: str, amount: int) -> None:
    if amount > stock[item]:
        raise ValueError(f"only {stock[item]} {item} left")
    stock[item] -= amount
