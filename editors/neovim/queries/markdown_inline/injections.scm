;; extends

; !`command`, where the `!` starts a line or follows whitespace.
((code_span) @injection.content
  (#match? @injection.content "^`[^`]")
  (#skill-lsp-after-bang? @injection.content)
  (#offset! @injection.content 0 1 0 -1)
  (#set! injection.include-children)
  (#set! injection.language "bash"))
