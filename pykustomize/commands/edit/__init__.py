"""`edit` and `create`: change a kustomization file, and keep the rest of its text.

`changes`, `pairs`, `patches` and `generators` work on the plain fields that `file` reads. `rewrite`
then finds the places in the text that must differ, and `spelling` writes what is new.

`fix` has `deprecated` and `variables` change a `draft`, which moves text along with the fields. It
asks `builds` whether the output stays the same.
"""
