from tests.support.written_journal import WrittenJournal


def test_the_odds_follow_the_configuration(tmp_path):
    table = WrittenJournal(tmp_path, more="[roulette]\nprison_depth = 2")
    assert table.json("odds")["bets"][-1]["edge"]["exact"] == "685/49987"
    lines = [" ".join(line.split()) for line in table.run("odds").stdout.splitlines()]
    assert "chance 1 to 1 18/37 685/49987 1.3704%" in lines
    assert "finale-7 and 2 like it 3 3/37 1/37 2.7027%" in lines


def test_the_odds_of_the_tables_other_game(tmp_path):
    table = WrittenJournal(tmp_path, more='[cards]\nrefait = "homburg"')
    printed = table.run("odds", "--game", "rouge-et-noir").stdout
    assert all(figure in printed for figure in ("0.109598913", "0.010945685", "0.5473%"))
    cards = table.json("odds", "--game", "rouge-et-noir")["cards"]
    assert round(cards["totals"]["31"]["value"], 6) == 0.148058
