from tests.support.core import Core, configure


def minimum(core):
    return core.controller.state.table.limits(core.config.limits).minimum


def test_limits_change_between_coups_and_stand_until_the_files_do():
    core = Core(limits={"minimum": 5, "maximum": 100})
    assert "below minimum" in core.refuses("limits", "minimum=200")
    core.give("limits", "minimum=10", by="manager")
    assert (core.entries[-1].text, core.entries[-1].command.by) == ("limits minimum=10", "manager")
    core.launch()
    core.refuses("limits", "minimum=20")

    core.start(configure(table={"name": "Renamed"}, limits={"minimum": 5, "maximum": 100}))
    assert minimum(core) == 10
    core.start(configure(limits={"minimum": 5, "maximum": 200}))
    assert minimum(core) == 5
    core.start(configure(limits={"minimum": 5, "maximum": 100}))
    assert minimum(core) == 5
