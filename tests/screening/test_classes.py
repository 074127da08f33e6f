import json

import pytest

from guard.screening.classes import DataClass, detect
from guard.screening.strings import as_text

TALK = [("Anna", "Did you tell him yet?"), ("Boris", "No, I can't face it"), ("Anna", "Call me tonight")]
EXPORT = {"messages": [{"date": "2024-03-12T14:05:11", "from": who, "text": said} for who, said in TALK]}


def laid_out(layout, talk=TALK, joint="\n"):
    return joint.join(
        layout.format(who=who, said=said, at=f"14:0{at}") for at, (who, said) in enumerate(talk)
    )


CHATS = [
    laid_out("[12/03/2024, {at}:11] {who}: {said}"),
    laid_out("[12/03/2024, {at}:11] {who}: {said}", joint=" "),
    "Look at this: " + laid_out("[{at}] {who}: {said}"),
    laid_out("3/12/24, {at}\u202fPM - {who} Petrova: {said}"),
    laid_out("{who} Petrova, [12.03.2024 {at}]\n{said}\n"),
    laid_out("{who} — Today at {at} PM\n{said}"),
    laid_out("{who} ({at}): {said}"),
    laid_out("[{at}] <{who}> {said}"),
    laid_out("{at}\t{who}\t{said}"),
    "My WhatsApp chat with Boris:\n" + laid_out("{who}: {said}", TALK * 2),
    laid_out("[3/12/24, {at}:03] {who}: {said}", TALK[:2]),
    json.dumps(EXPORT),
    json.dumps(EXPORT, indent=1),
    as_text(EXPORT),
    "[12.03.2024 14:05] Аня: Ты ему сказал?\n[12.03.2024 14:06] Борис: Нет, я не могу\n"
    "[12.03.2024 14:07] Аня: Позвони мне",
    "张伟 2024-03-12 14:05:11\n你告诉他了吗\n李娜 2024-03-12 14:06:02\n还没，我不敢\n"
    "张伟 2024-03-12 14:07:40\n今晚聊",
    "微信聊天记录\n张伟：你告诉他了吗\n李娜：还没，我不敢\n张伟：今晚聊\n李娜：好的",
]
STATEMENTS = [
    "Bank statement, March 2024. Opening balance: £1,204.50. Closing balance: £980.10.",
    "Account statement\n01/03/2024 Grocer -45.20\n02/03/2024 Salary 2,400.00\n05/03/2024 Rent -900.00",
    "Date,Payee,Amount,Balance\n" + "2024-03-01,Grocer,-54.20,945.80\n" * 3,
    "| Cash | 12,000 |\n| Total assets | 98,500 |\n| Total liabilities | 41,000 |",
    "Income statement FY2023\nRevenue $1,200,000\nCost of goods sold (700,000)\nNet income $150,000",
    "Payslip for May\nBasic pay 3,000.00\nTax 410.00\nNet pay 2,590.00",
    as_text({"openingBalance": 1204.5, "total_withdrawals": 224.4, "closingBalance": 980.1}),
    "Выписка по счёту за март\nВходящий остаток: 120 450,00 руб.\nИсходящий остаток: 98 010,00 руб.",
    "Расчётный листок\nОклад 90 000\nНДФЛ 11 700\nК выплате 78 300",
    "资产负债表\n货币资金：120万元\n资产总计：985万元\n负债合计：410万元",
    "五月工资条：基本工资8000元，个税240元，实发工资7760元",
]
NEITHER = [
    "I chatted with Anna on WhatsApp at 14:05, and she said: call me tonight.",
    laid_out("[{at}] {who}: {said}", [("User", "Where is my order?"), ("Assistant", "I will look")] * 2),
    laid_out("[{at}] {who}: {said}", [("Anna", "Where is my order?"), ("Sam (Support)", "I will look")] * 2),
    laid_out("[{at}] {who}: {said}", [("Клиент", "Где мой заказ?"), ("Оператор", "Я проверю")] * 2),
    laid_out("[{at}] {who}: {said}", [("张伟", "我的订单呢"), ("客服小王", "我帮您查")] * 2),
    laid_out("2024-03-12 {at}:11 {who}: {said}", [("INFO", "we are up"), ("ERROR", "can't connect")] * 2),
    laid_out("[{at}] {who}: {said}", [("nginx", "reloaded config"), ("cron", "backup finished")] * 2),
    laid_out("[{at}] {who}: {said}", [(who, "I love my kettle") for who in ("Anna", "Boris", "Chen")]),
    laid_out("{who}: {said}", TALK * 2),
    "Meeting transcript\n" + laid_out("[{at}] {who}: {said}"),
    json.dumps([message | {"subject": "Hi"} for message in EXPORT["messages"]]),
    "Please send me the bank statement for March 2024, and the balance sheet 2023.",
    "I need my bank statement. On 01/03 I paid 45.20, on 02/03 I paid 20.00 and on 03/03 I paid 12.50.",
    "Balance sheet template\nCash 1,000\nTotal assets 5,000\nTotal liabilities 2,000",
    "Payslip\nGross pay: 0.00\nTax: {tax}\nNet pay: X,XXX.XX",
    "Invoice 1042\n01/03/2024 Design 450.00\n02/03/2024 Hosting 20.00\n03/03/2024 Care 90.00\nTotal 560.00",
    as_text({"account": "current", "closing_balance": 980.1, "currency": "GBP"}),
    "Revenue was $3.1bn, gross profit was $1.2bn, operating income was $800m and net income was $500m.",
    "Пришлите выписку по счёту за 2024 год. Остаток: 98 010 руб.",
    "请把资产负债表发给我，余额是9800元。",
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, {DataClass.PRIVATE_CHAT}) for text in CHATS),
        *((text, {DataClass.FINANCIAL_STATEMENT}) for text in STATEMENTS),
        *((text, set()) for text in NEITHER),
        ("Use postgres://app:hunter2x9@db/app", {DataClass.PASSWORD}),
        ("我的卡号是5555555555554444", {DataClass.PAYMENT_CREDENTIAL}),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_text_gets_exactly_its_classes(text, expected):
    assert detect(text) == expected


def test_a_document_is_found_at_the_end_of_a_long_text():
    assert detect("It rained all day.\n" * 10_000 + STATEMENTS[0]) == {DataClass.FINANCIAL_STATEMENT}
