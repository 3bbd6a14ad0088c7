"""The user's orders, on their way to a worker."""

import msgspec

from store.database import Database
from store.records.orders import Order
from store.rows import put

DECODER = msgspec.json.Decoder(Order)


def post_order(db: Database, run_id: str, order: Order) -> None:
    put(db, "inbox", {"run_id": run_id, "body": order, "done": False})


def open_orders(db: Database, run_id: str) -> list[tuple[int, Order]]:
    sql = "select id, body from inbox where run_id = ? and done = 0 order by id"
    return [(order_id, DECODER.decode(body)) for order_id, body in db.execute(sql, [run_id])]


def close_order(db: Database, order_id: int) -> None:
    db.execute("update inbox set done = 1 where id = ?", [order_id])
