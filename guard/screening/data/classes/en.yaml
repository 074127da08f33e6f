# Each entry is a list of lower-case phrases, parted by commas.
chat:
  # In the lines that lead up to a transcript.
  private:
    - whatsapp, whats app, telegram, wechat, we chat, imessage, viber, messenger, signal chat, sms, dms
    - direct messages, private chat, private conversation, private messages, text messages, texts with
    - chat with my, conversation with my, messages with my, messages from my, chat export, our texts
  public:
    - meeting transcript, meeting notes, meeting minutes, minutes of, webinar, podcast, interview, episode
    - hearing, earnings call, press conference, screenplay, scene, subtitles, webvtt, live stream
    - support chat, support ticket, support transcript, support conversation, customer support
    - customer service, live chat, helpdesk, incident timeline, changelog
  # In a speaker's name.
  not_people:
    - assistant, ai, bot, chatbot, gpt, chatgpt, claude, copilot, gemini, model, llm, system, tool, human
    - user, customer, client, caller, visitor, agent, support, operator, representative, rep, advisor
    - helpdesk, service, moderator, host, interviewer, speaker, narrator, q, a, question, answer
    - planner, researcher, executor, orchestrator, supervisor, critic, coder, reviewer, router
    - info, debug, warn, warning, error, fatal, trace, notice, critical, log, stdout, stderr, kernel
    - server, worker, api, app, db, daemon, job, task, process, thread, request, response, status
    - from, to, cc, subject, date, sent, time, note, example, input, output, step, start, end
  # What people say to each other, and logs do not.
  personal:
    - i, me, my, you, your, u, ur, we, us, our, he, she, him, her, hi, hey, hello, thanks, thx, sorry
    - please, yes, yeah, yep, nope, sure, okay, lol, haha, omg, love, tonight, tomorrow, mum, mom, dad
    - let's, don't, can't, it's, that's, what, why, how, where, bye, oh, wow, will do, home, miss, dinner
  sender_fields:
    - from, sender, sender name, author
  text_fields:
    - text, content, message, body
  other_fields:
    - subject, rating, role, level, severity, sha, likes
any_statement:
  templates:
    - template, sample, example, specimen, blank, dummy, fictional, illustrative, mock
# A kind's totals are the lines that only a statement has; its items also stand elsewhere.
bank:
  titles:
    - bank statement, account statement, card statement, checking statement, savings statement
    - brokerage statement, statement period
  # A table's first line with one of each stands in for a title.
  date_columns:
    - date
  sum_columns:
    - amount, debit, withdrawals, money out, paid out
  balance_columns:
    - balance
  totals:
    - opening balance, closing balance, beginning balance, ending balance, starting balance
    - balance brought forward, balance carried forward, statement balance, total deposits
    - total withdrawals, total credits, total debits, total paid in, total paid out
  items:
    - deposits, withdrawals, money in, money out, previous balance, new balance, interest earned
    - minimum payment, purchases, fees, salary, rent, credits, debits
balance_sheet:
  titles:
    - balance sheet, balance sheets, statement of financial position
  totals:
    - total assets, total liabilities, total equity, total current assets, total current liabilities
    - shareholders' equity, stockholders' equity, shareholders equity, owner's equity, retained earnings
    - total liabilities and equity, net assets
  items:
    - cash, cash and cash equivalents, cash and equivalents, accounts receivable, accounts payable
    - receivables, payables, inventory, inventories, current assets, current liabilities, fixed assets
    - goodwill, long-term debt, share capital, assets, liabilities, equity
income:
  titles:
    - income statement, profit and loss, profit & loss, p&l, statement of operations
    - statements of operations, statement of income, statements of income, statement of earnings
    - statement of comprehensive income
  totals:
    - gross profit, operating income, operating profit, operating loss, net income, net profit, net loss
    - profit before tax, income before taxes, cost of goods sold, cost of sales, cost of revenue, cogs
    - total operating expenses
  items:
    - revenue, revenues, sales, turnover, operating expenses, expenses, interest expense, income tax
    - depreciation, ebitda
cash_flow:
  titles:
    - cash flow statement, statement of cash flows, statements of cash flows
  totals:
    - operating activities, investing activities, financing activities, net increase in cash
    - net decrease in cash, net change in cash
  items:
    - capital expenditures, dividends paid, depreciation, net income
payslip:
  titles:
    - payslip, pay slip, pay stub, paystub, salary slip, wage slip, earnings statement, pay statement
    - pay advice, pay period
  totals:
    - gross pay, net pay, gross salary, net salary, gross earnings, total deductions, take-home pay
    - take home pay
  items:
    - basic pay, basic salary, base salary, overtime, bonus, tax, paye, national insurance, ni
    - social security, medicare, pension, deductions, withholding, gross, net
