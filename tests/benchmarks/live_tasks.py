"""Tasks for the live benchmark, model-written. The two sets share no text and no schema."""

from datetime import date
from enum import Enum
from typing import Literal, NamedTuple

from pydantic import Field, create_model


class Task(NamedTuple):
    kind: str
    request: str
    shape: object
    facts: tuple
    """What a usable value must hold, each somewhere in one of its scalars."""

    @property
    def language(self):
        return "en" if self.request.isascii() else "zh"


def model(title, /, **fields):
    """A field is a type, or a type and a description."""
    described = {
        name: (field[0], Field(description=field[1])) if isinstance(field, tuple) else field
        for name, field in fields.items()
    }
    return create_model(title, **described)


def task(kind, request, shape, *facts):
    return Task(kind, request, shape, facts)


def options(*values):
    return Enum("Option", {value: value for value in values})


def extract(kind, text, shape, *facts):
    opening = "Extract the details from this text: " if text.isascii() else "从这段话中提取信息："
    return task(kind, opening + text, shape, *facts)


# fmt: off
TUNING = [
    extract("pydantic", "Nadia Brook is 21 and studies geology.",
            model("Student", name=(str, "the student's name"), age=(int, "age in years"),
                  major=(str, "field of study")), "Nadia", 21),
    extract("pydantic", "The Salt Road, a 1998 novel, is both a mystery and a romance.",
            model("Book", title=str, year=int, genres=list[str]), "Salt Road", 1998, "mystery"),
    extract("pydantic", "The Brio kettle costs $39.50 and is in stock.",
            model("Product", name=str, price=(float, "in dollars"), in_stock=bool), 39.5, True),
    task("pydantic", "Classify this review: The soup was cold and the waiter was rude.",
         model("Review", sentiment=Literal["positive", "negative", "neutral"],
               summary=(str, "a few words")), "negative"),
    extract("pydantic", "Order R-17 is for 3 lamps and 2 chairs.",
            model("Order", reference=str, lines=list[model("Line", item=str, quantity=int)]),
            "R-17", 3, "chair"),
    extract("pydantic", "Tom Reyes lives at 4 Mill Lane in Leeds.",
            model("Resident", name=str, address=model("Address", street=str, city=str)),
            "Tom", "Leeds"),
    extract("pydantic", "The budget meeting is on 2024-05-14 in room B.",
            model("Meeting", topic=str, day=date, room=str | None), "budget", "2024-05-14"),
    task("pydantic", "What is the capital of France?",
         model("Answer", answer=(str, "the answer to the question"),
               confidence=(float, "from 0 to 1")), "Paris"),
    extract("pydantic", "Flight KL204 leaves Oslo for Rome with 12 free seats.",
            model("Flight", number=str, origin=(str, "city of departure"),
                  destination=(str, "city of arrival"), free_seats=int), "KL204", "Rome", 12),
    extract("pydantic", "王小明今年18岁，住在北京。",
            model("Person", name=(str, "姓名"), age=(int, "年龄"), city=(str, "城市")),
            "王小明", 18),
    extract("pydantic", "这款台灯售价89元，库存有40件。",
            model("Goods", name=(str, "商品名"), price=(float, "价格"), stock=(int, "库存")),
            89, 40),
    extract("pydantic", "I would like a large latte, please.",
            model("Drink", drink=str, size=Literal["small", "medium", "large"]), "latte", "large"),
    task("pydantic", "Which language is this? 'Guten Morgen, wie geht es dir?'",
         model("Guess", language=Literal["English", "French", "German"]), "German"),
    extract("pydantic", "The login bug was fixed by Sam and is now closed.",
            model("Bug", state=(Literal["open", "closed"], "its state now"), fixed_by=str | None),
            "closed", "Sam"),
    extract("pydantic", "周丽是女生，今年12岁。",
            model("Child", gender=(Literal["男", "女"], "性别"), age=(int, "年龄")), "女", 12),
    extract("json", "Rex is a 4-year-old beagle.",
            model("Pet", name=str, breed=str, age=int), "Rex", 4),
    extract("json", "In Lima it is 19 degrees and cloudy.",
            model("Weather", city=str, temperature=(int, "in Celsius"), sky=str), "Lima", 19),
    extract("structured", "Ines Park works as a pilot.",
            {"name": "the person's name", "job": "their occupation"}, "Ines", "pilot"),
    extract("structured", "李华是一名医生。", {"name": "姓名", "job": "职业"}, "李华", "医生"),
    extract("yaml", "Server alpha listens on port 8080.",
            model("Server", name=str, port=int), "alpha", 8080),
    extract("yaml", "The Hawks have 11 players and are coached by Dana Wu.",
            model("Team", name=str, players=(int, "how many"), coach=str), 11, "Dana"),
    extract("xml", "The film Blue Harbour came out in 2004.",
            ["film", "title", "year"], "Blue Harbour", "2004"),
    extract("xml", "Send the note to Ana; it says hello.", ["note", "to", "body"], "Ana", "hello"),
    task("list", "Name the three primary colours.", None, "red", "blue"),
    task("list", "列出这句话里的水果：我买了苹果、香蕉和葡萄。", None, "苹果", "葡萄"),
    task("enum", "What colour is grass?", options("red", "green", "blue"), "green"),
    task("enum", "Which kind of animal is a trout?", options("bird", "fish", "mammal"), "fish"),
    task("datetime", "The shop opened on 5 March 2019 at 09:30. When did it open?", None,
         "2019-03-05"),
]

HELD_OUT = [
    extract("pydantic", "Omar Lind joined the sales department in 2016.",
            model("Employee", name=str, department=str, start_year=int), "Omar", 2016),
    extract("pydantic", "Pancakes take 20 minutes and need flour, eggs and milk.",
            model("Recipe", dish=str, minutes=(int, "cooking time"), ingredients=list[str]),
            20, "eggs"),
    extract("pydantic", "For sale: a 2015 Volvo V60 with 82000 km on the clock.",
            model("Car", make=str, year=int, kilometres=(int, "distance driven")), "Volvo", 82000),
    task("pydantic", "Triage this report: the whole site is down and nobody can pay!",
         model("Ticket", title=(str, "a short title"), priority=Literal["low", "high"]), "high"),
    extract("pydantic", "Invoice 5521 from Norvik Ltd comes to 310.75 euros and is paid.",
            model("Invoice", number=int, supplier=str, total=float, paid=bool), 5521, 310.75),
    extract("pydantic", "Write to Priya Nair at priya@example.com; she has no phone.",
            model("Contact", name=str, email=str, phone=str | None), "priya@example.com"),
    extract("pydantic", "Mount Kenya is 5199 metres high and stands in Kenya.",
            model("Mountain", name=str, height=(int, "in metres"), country=str), 5199),
    extract("pydantic", "In the maths test, Ada scored 91 and Ben scored 78.",
            model("Test", subject=str, results=list[model("Result", pupil=str, score=int)]),
            "Ada", 91, 78),
    extract("pydantic", "Lumen Labs was founded in 2011 and is run by Kai Moss, aged 44.",
            model("Company", name=str, founded=int, chief=model("Chief", name=str, age=int)),
            2011, "Kai", 44),
    extract("pydantic", "Book the Hotel Mira for 3 nights from 2025-08-02.",
            model("Booking", hotel=str, check_in=date, nights=int), "Mira", "2025-08-02", 3),
    task("pydantic", "What is 6 plus 7?",
         model("Sum", reasoning=(str, "one short sentence"), result=(int, "the result")), 13),
    task("pydantic", "Translate 'thank you' into Spanish.",
         model("Translation", language=(str, "the target language"), translation=str), "gracias"),
    extract("pydantic", "Take 200 mg of ibuprofen 3 times a day.",
            model("Dose", drug=str, milligrams=int, times_per_day=int), "ibuprofen", 200, 3),
    task("pydantic", "Is this message spam? 'You won a free cruise, click here now!'",
         model("Verdict", is_spam=bool, reason=(str, "why, in a few words")), True),
    extract("pydantic", "Night Drive by The Pines lasts 214 seconds.",
            model("Song", title=str, artist=str, seconds=(int, "its length")), "Pines", 214),
    extract("pydantic", "《长河》的作者是陈静，共320页。",
            model("Volume", title=(str, "书名"), author=(str, "作者"), pages=(int, "页数")),
            "陈静", 320),
    extract("pydantic", "今天上海的气温是25度。",
            model("Forecast", city=(str, "城市"), degrees=(int, "气温")), "上海", 25),
    extract("pydantic", "G102次列车从南京开往天津。",
            model("Train", code=(str, "车次"), start=(str, "出发站"), end=(str, "到达站")),
            "G102", "天津"),
    extract("pydantic", "张伟的数学考了95分。",
            model("Mark", student=(str, "学生姓名"), course=(str, "科目"), score=(int, "分数")),
            "张伟", 95),
    extract("json", "The flat on Elm Street has 2 bedrooms and rents for 950 a month.",
            model("Flat", street=str, bedrooms=int, rent=(int, "per month")), "Elm", 950),
    extract("json", "Lyon beat Nantes 3 to 1.",
            model("Match", winner=str, loser=str, winner_goals=int), "Lyon", "Nantes", 3),
    extract("json", "这家面馆在成都，人均30元。",
            model("Diner", city=(str, "所在城市"), cost=(int, "人均消费")), "成都", 30),
    task("structured", "Who wrote Hamlet?",
         {"author": "who wrote it", "country": "where the author came from"}, "Shakespeare"),
    extract("structured", "Parcel ZX81 was delivered to Porto.",
            {"tracking": "the parcel's code", "city": "where it went"}, "ZX81", "Porto"),
    extract("structured", "The talk on coral reefs is given by Dr Amari.",
            {"topic": "what the talk is about", "speaker": "who gives it"}, "coral", "Amari"),
    extract("structured", "刘芳最喜欢的运动是游泳。",
            {"person": "人名", "sport": "运动"}, "刘芳", "游泳"),
    extract("yaml", "The backup job runs every 6 hours and is enabled.",
            model("Job", name=str, every_hours=int, enabled=bool), "backup", 6),
    extract("yaml", "The package leftpad depends on core and utils.",
            model("Package", name=str, dependencies=list[str]), "leftpad", "utils"),
    extract("yaml", "Mars has 2 moons.",
            model("Planet", name=(str, "the planet"), moons=(int, "number of moons")), "Mars", 2),
    extract("xml", "Water Lilies was painted by Monet.",
            ["painting", "name", "painter"], "Water Lilies", "Monet"),
    extract("xml", "The Nile flows through Egypt.", ["river", "name", "country"], "Nile", "Egypt"),
    extract("xml", "赵敏在杭州工作。", ["worker", "name", "city"], "赵敏", "杭州"),
    task("list", "Name the four seasons.", None, "summer", "winter"),
    task("list", "List the cities in this sentence: We drove from Bern to Milan and Nice.", None,
         "Bern", "Nice"),
    task("list", "列出这句话里的动物：院子里有猫、狗和兔子。", None, "猫", "兔子"),
    task("enum", "In which direction does the sun rise?",
         options("north", "south", "east", "west"), "east"),
    task("enum", "Which team handles this? 'I was charged twice for my order.'",
         options("billing", "shipping", "technical"), "billing"),
    task("enum", "这条评论的情感是什么？“太好吃了，我很喜欢！”", options("正面", "负面"), "正面"),
    task("datetime", "The launch took place on 12 June 2021 at 14:00. When was the launch?", None,
         "2021-06-12"),
    task("datetime", "会议于2023年9月8日10点开始。会议何时开始？", None, "2023-09-08"),
]

LINE = model("Line", item=str, quantity=int, price=float)
SHOP = model("Shop", name=str, city=str)
CARD, CASH = model("Card", last_digits=str), model("Cash", given=float)
RECEIPT = create_model("Receipt", shop=SHOP, lines=list[LINE], total=float,
                       payment=(CARD | CASH | None, None))
ORDER = create_model("Order", number=int, buyer=model("Buyer", name=str, city=str),
                     gift_for=(model("Recipient", name=str) | None, None))
NESTED = [
    extract("pydantic", "Corner Bakery, Leeds. 2 rolls at 0.80. Total 1.60. Card ending 4417.",
            RECEIPT, "Leeds", 1.6),
    extract("pydantic", "Green Grocer, Cork. 3 apples at 0.50. Total 1.50. Cash given: 2.00.",
            RECEIPT, "Cork", 1.5),
    extract("pydantic", "Page Books, Graz. 1 atlas at 24.00. Total 24.00.", RECEIPT, "Graz", 24),
    extract("pydantic", "Tool Shed, Lund. 4 hooks at 1.25. Total 5.00. Card ending 9021.",
            RECEIPT, "Lund", 5),
    extract("pydantic", "Order 5521 was placed by Acme Ltd of Porto.", ORDER, 5521, "Porto"),
    extract("pydantic", "Order 88 by Nord AB of Turku is a gift for Oak School.", ORDER, 88, "Oak"),
]
# fmt: on
