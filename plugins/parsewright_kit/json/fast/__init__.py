"""Fast paths. Each hands text to the strict decoder, and gives what the reader would or nothing.

- `lone_value` cuts the value out of a reply in which nothing else could be one.
- `decode` tries it as it is, and then with the next two.
- `rewrite_slips` rewrites the commonest slips wherever they stand.
- `reread_slip` has the reader mend a few slips, and decodes the rest.
- `sound_stretches` decodes what is well-formed while the reader is at work.
"""
