import os
import subprocess
import sys

import pytest
import sqlalchemy as sa
from pydantic import BaseModel
from sqlalchemy import create_engine, func, inspect, literal, select
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.exc import StatementError
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from parsewright import (
    BaseOutputParser,
    CombiningOutputParser,
    EnumOutputParser,
    OutputFixingParser,
    ParserColumn,
    PydanticOutputParser,
    RegexDictParser,
    SpecError,
    StrOutputParser,
)


class Verdict(BaseModel):
    reasoning: str
    ok: bool


def model(question):
    return '{"reasoning": "fixed", "ok": true}'


class Base(DeclarativeBase):
    pass


class Task(Base):
    __tablename__ = "parsewright_test_task"

    id: Mapped[int] = mapped_column(primary_key=True)
    parser: Mapped[BaseOutputParser | None] = mapped_column(ParserColumn())
    live: Mapped[BaseOutputParser | None] = mapped_column(ParserColumn(llm=model, models=[Verdict]))


VERDICT = PydanticOutputParser(pydantic_object=Verdict)
LABELS = RegexDictParser(output_key_to_format={"thought": "Thought", "act": "行动"})


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgres)])
def session(request):
    url = "sqlite://" if request.param == "sqlite" else os.environ["PARSEWRIGHT_POSTGRES_URL"]
    engine = create_engine(url)
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        yield session
    Base.metadata.drop_all(engine)
    engine.dispose()


def stored(session, **columns):
    """A task whose columns are read back from the database."""
    session.add(task := Task(**columns))
    session.commit()
    return task


def test_the_column_type(session):
    kind = inspect(session.bind).get_columns(Task.__tablename__)[1]["type"]
    assert str(kind) == {"sqlite": "JSON", "postgresql": "JSONB"}[session.bind.name]


@pytest.mark.parametrize(
    "parser", [VERDICT, LABELS, CombiningOutputParser(parsers=[VERDICT, LABELS])]
)
def test_a_parser_comes_back_with_its_fields_in_order(session, parser):
    loaded = stored(session, parser=parser).parser
    assert loaded is not parser
    assert loaded.dict() == parser.dict()
    assert loaded.get_format_instructions() == parser.get_format_instructions()


def test_context_supplies_the_model_and_the_classes(session):
    task = stored(session, live=OutputFixingParser.from_llm(print, VERDICT))
    assert task.live.parse("fine") == Verdict(reasoning="fixed", ok=True)


def test_two_contexts_are_not_mixed_up(session):
    parser = OutputFixingParser.from_llm(print, VERDICT)
    for llm in (model, repr):
        assert session.scalar(select(literal(parser, ParserColumn(llm=llm)))).llm is llm


def test_none_is_sql_null(session):
    assert stored(session, parser=None).parser is None
    assert session.scalar(select(func.count()).where(Task.parser.is_(None))) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LABELS, VERDICT),
        (LABELS, RegexDictParser(output_key_to_format={"act": "行动", "thought": "Thought"})),
        (EnumOutputParser(values=[0, 1]), EnumOutputParser(values=[False, True])),
    ],
)
def test_a_replacement_is_written(session, old, new):
    task = stored(session, parser=old)
    assert task.parser.dict() == old.dict()
    task.parser = new
    session.commit()
    assert task.parser.get_format_instructions() == new.get_format_instructions()


def test_the_same_spec_is_not_written_again(session):
    task = stored(session, parser=VERDICT)
    assert task.parser is not VERDICT
    task.parser = PydanticOutputParser(pydantic_object=Verdict)
    assert not session.is_modified(task)


def test_a_spec_is_checked_before_it_is_written(session):
    assert stored(session, parser={"_type": "default"}).parser == StrOutputParser()
    with pytest.raises(StatementError, match="did you mean 'string'"):
        stored(session, parser={"_type": "strnig"})


def test_queries_see_inside_the_spec(session):
    stored(session, parser=VERDICT)
    task = stored(session, parser=LABELS)
    for condition in [Task.parser["_type"].as_string() == "regex_dict", Task.parser == LABELS]:
        assert session.scalars(select(Task).where(condition)).all() == [task]


def test_a_bad_row_is_refused_or_can_be_deleted(session):
    engine = session.get_bind()
    table = sa.Table(
        "guarded", sa.MetaData(), sa.Column("id", sa.Integer), sa.Column("parser", ParserColumn())
    )
    raw = sa.table(
        "guarded",
        sa.column("id"),
        sa.column("parser", sa.JSON().with_variant(JSONB(), "postgresql")),
    )
    with engine.connect() as database:
        table.create(database)
        with pytest.raises(sa.exc.StatementError, match="llm="):
            database.execute(
                table.insert(), {"parser": {"_type": "retry", "parser": {"_type": "json"}}}
            )
        database.execute(
            raw.insert(),
            [{"id": 1, "parser": {"_type": "gone"}}, {"id": 2, "parser": {"_type": "json"}}],
        )
        rows = database.execute(sa.select(table)).all()
        assert [row.id for row in rows if hasattr(row.parser, "error")] == [1]
        with pytest.raises(SpecError, match="gone"):
            rows[0].parser.parse("1")
        database.execute(table.delete().where(table.c.parser["_type"].as_string() == "gone"))
        assert database.scalars(sa.select(table.c.parser["_type"])).all() == ["json"]
        if engine.name == "postgresql":
            spec = table.c.parser
            tests = [
                spec.contains({"_type": "json"}),
                spec.has_key("_type"),
                spec["_type"].astext == "json",
            ]
            assert database.scalar(sa.select(table.c.id).where(*tests)) == 2
        database.rollback()


_AUTOGENERATE = """
import sys
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata, produce_migrations
from alembic.autogenerate.api import AutogenContext
from alembic.autogenerate.render import render_op
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy.dialects import postgresql
from parsewright import ParserColumn

metadata = sa.MetaData()
sa.Table("migrated", metadata, sa.Column("parser", ParserColumn()))
options = {"include_name": lambda name, kind, _: kind != "table" or name == "migrated"}
options |= {"sqlalchemy_module_prefix": "sa.", "alembic_module_prefix": "op."}
with sa.create_engine(sys.argv[1]).connect() as database:
    context = MigrationContext.configure(database, opts=options)
    [step] = produce_migrations(context, metadata).upgrade_ops.ops
    op = Operations(context)
    exec("".join(render_op(AutogenContext(context), step)))
    print(compare_metadata(context, metadata))
"""


def test_alembic_writes_a_migration_that_runs(session):
    engine = session.get_bind()
    command = [
        sys.executable,
        "-c",
        _AUTOGENERATE,
        engine.url.render_as_string(hide_password=False),
    ]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("[]", "")
