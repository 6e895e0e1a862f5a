import sys

import pytest

from parsewright import manager, registry


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.setattr(manager, "_registered", {})
    yield
    if manager._registered:
        manager.forget_derived()


@pytest.fixture
def add_package(tmp_path, monkeypatch):
    """Lay a one-module package out as pip does, where this process will find it."""
    names = []

    def forget():
        manager._all_entry_points.cache_clear()
        manager.forget_derived()
        registry._installed.cache_clear()
        registry._installed_class.cache_clear()

    def add(name, key, source, kind="parsers"):
        (tmp_path / f"{name}.py").write_text(source)
        info = tmp_path / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[parsewright.{kind}]\n{key} = {name}\n")
        monkeypatch.syspath_prepend(tmp_path)
        names.append(name)
        forget()

    yield add
    for name in names:
        sys.modules.pop(name, None)
    forget()
