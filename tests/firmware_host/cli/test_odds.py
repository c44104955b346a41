from tests.support.written_journal import WrittenJournal


def test_the_odds_follow_the_configuration(tmp_path):
    table = WrittenJournal(tmp_path, more="[roulette]\nprison_depth = 2")
    assert table.json("odds")["bets"][-1]["edge"]["exact"] == "685/49987"
    assert table.run("odds").stdout.split()[-3:] == ["18/37", "685/49987", "1.3704%"]


def test_the_odds_of_the_tables_other_game(tmp_path):
    table = WrittenJournal(tmp_path, more='[cards]\nrefait = "homburg"')
    printed = table.run("odds", "--game", "rouge-et-noir").stdout
    assert all(figure in printed for figure in ("0.109598913", "0.010945685", "0.5473%"))
    cards = table.json("odds", "--game", "rouge-et-noir")["cards"]
    assert round(cards["totals"]["31"]["value"], 6) == 0.148058
