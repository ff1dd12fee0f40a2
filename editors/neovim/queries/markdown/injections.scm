;; extends

; A fence opened with ```! is run as a shell script.
((fenced_code_block
  (info_string) @_info
  (code_fence_content) @injection.content) @_block
  (#eq? @_info "!")
  (#match? @_block "^ *`+!")
  (#set! injection.language "bash"))
