import csv

import pytest
import wordloom


@pytest.fixture(scope="module")
def log(need):
    rows = [(user, 10 * (user % 3) + step, step) for user in range(60) for step in range(4)]
    return need("pandas").DataFrame(rows, columns=["user", "item", "time"])


@pytest.fixture(scope="module")
def items(log, tmp_path_factory):
    labels = tmp_path_factory.mktemp("labels") / "shop.csv"
    labels.write_text("item,name,price\n10,Tent,120\n11,Mat,25\n12,Stove,40\n13,Lamp,9\n")
    return wordloom.train(log, column="item", group_by="user", order_by="time", labels=labels, dim=16)


def test_a_history_is_ids_or_labels(items):
    assert items.summary["training"]["kind"] == "nextitem"
    assert items.recommend([10, "Mat"], 1)[0][0] == "12"
    assert items.recommend_batch([[10, 11], 20], 1) == [items.recommend(["10", "11"], 1), items.recommend("20", 1)]
    assert [item for item, _ in items.recommend([10], where="price<30", exclude=[11])] == ["13"]
    assert [item for item, _ in items.most_similar("Tent", where=["price>10", "price<30"])] == ["11"]
    assert items.labels["12"] == {"name": "Stove", "price": "40"}
    assert len(items.labels) == 4


def test_unknown_ids_are_skipped_with_a_warning(items):
    with pytest.warns(wordloom.WordloomWarning, match="not in the model: 5"):  # which is a row, but no id
        assert items.recommend([10, 5]) == items.recommend([10])
    with pytest.warns(wordloom.WordloomWarning, match="most popular"):
        assert len(items.recommend([], 3)) == 3


def test_every_user_gets_a_list(items, log, tmp_path):
    path = tmp_path / "next.csv"
    items.save_recommendations(log[log.time < 2], path, 1, column="item", group_by="user", order_by="time")
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert [row["item"] for row in rows] == ["2", "12", "22"] * 20
    assert rows[1]["label"] == "Stove"


def test_baskets_are_a_file_or_lists(tmp_path):
    baskets = [["whole milk", "tea"], ["rice", "beans", "oil"]] * 20
    (tmp_path / "baskets.csv").write_text("".join(",".join(basket) + "\n" for basket in baskets))
    for model in wordloom.train(tmp_path / "baskets.csv", format="baskets"), wordloom.train(baskets, "nextitem"):
        assert model.recommend(["whole milk"], 1)[0][0] == "tea"


def test_labels_come_from_a_frame_and_choose_items(need):
    pandas = need("pandas")
    log = pandas.DataFrame({"user": [1, 1, 1, 2, 2, 2], "item": [7, 8, 9, 9, 7, 8]})
    products = pandas.DataFrame({"item": [7, 8, 9], "title": ["Tent", "Stove", "Mug"], "price": [120, 15, 4]})
    m = wordloom.train(log, column="item", group_by="user", labels=products)
    assert m.labels["7"] == {"title": "Tent", "price": "120"}
    assert m.where("price<20", "title~st") == ["8"]
