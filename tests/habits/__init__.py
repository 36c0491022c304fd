"""A club's three months, told to a book by careless people, and checked against the truth.

| Module | Job |
|---|---|
| `truth` | invents the members, their money and the bank's lines |
| `files` | turns them into workbooks, statements and callbacks |
| `habits` | how the lists are typed, mistyped and rearranged |
| `season` | one seed, evening by evening |
| `spending`, `cash_book`, `whole_season` | the same for a club that keeps its whole accounts |
| `office` | the only part that touches the product; it remembers what the book was told |
| `person`, `treasurer` | answer the book's questions |
| `checks` | compares the book with the truth |
| `statements` | compares the accounts with each other, with beancount and with the truth |

Nothing here uses the product's rules or limits for matching.

A row with no Method, and a line of that member and amount within days, may be two payments. Nothing
in them says so, and the book links them. The person sees that in the import's result, and undoes
it; a run counts how often. Any other wrong link to a line is a failure.

These habits are left out, because what they leave is just what true money could leave:

- A one-row cash file is renamed and wholly retyped.
- A row with no serial and no Row ID is pasted again on its own tab: that is two real payments.
- Two real payments that are alike in everything are typed one in each of two files.
- A slip makes a row say just what another real payment does.
- A slip is pasted, and only one of its copies is edited.
- A second typist dates a payment over 3 days late, and one of the two rows has no serial.
- One bank line pays for two things, and only one of them is yet typed rightly.
- A slip is never put right, or is put right only after its list was cleared. Until its edit is
  posted, a slip counts as what the book was told, even beside the bank's line for that money.
"""
