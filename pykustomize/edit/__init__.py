"""`edit` and `create`: change a kustomization file, and keep the rest of its text.

`changes` works on the plain fields that `file` reads. `rewrite` then finds the places in the text
that must differ, `spelling` writes what is new, and `paths` finds the files to list.
"""
