from eights.net.cards.cipher import Cipher, card_point
from eights.net.cards.group import new_secret, public_key, public_sum, times

CTX = bytes(range(32))
OTHER_CTX = bytes(32)


def key_pair(rng):
    x = new_secret(rng)
    return x, public_key(x)


def encrypt(card, key, rng):
    r = new_secret(rng)
    return Cipher(public_key(r), card_point(card) + times(r, key))


def failing(check):
    """The numbers, from 1, of the equations that do not hold."""
    return [number for number, terms in enumerate(check(), 1) if not public_sum(terms).is_identity]


def leaving_out(number, check):
    """The check of a verifier that forgot one equation."""
    return lambda: [terms for at, terms in enumerate(check(), 1) if at != number]


def nudged(data, from_end, amount):
    """A proof with `amount` added to one scalar; the last is number 1."""
    at = len(data) - 32 * from_end
    return data[:at] + (int.from_bytes(data[at : at + 32]) + amount).to_bytes(32) + data[at + 32 :]
