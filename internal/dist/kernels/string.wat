;; func skipOrdinary(buf []byte, i int) (stop int, escaped bool), 32 bytes at a step.
;; internal/scan/vector_amd64.s explains the masks, and probe.wat how a Go function is called.
(func $internal_scan.skipOrdinary (param $counter i32)
  (local $frame i32) (local $text i32) (local $at i32) (local $last i32)
  (local $stops i32) (local $slashes i32) (local $starts i32) (local $passed i32)
  (local $low v128) (local $high v128) (local $two v128) (local $bang v128) (local $slash v128) (local $half v128) (local $letters v128)
  (local.set $frame (global.get 0))
  (local.set $text (i32.load offset=8 (local.get $frame)))
  (local.set $at (i32.add (local.get $text) (i32.load offset=32 (local.get $frame))))
  (local.set $last (i32.add (local.get $text) (i32.sub (i32.load offset=16 (local.get $frame)) (i32.const 32))))
  ;; With bit 1 flipped, a quote and the control characters are the bytes below "!".
  (local.set $two (i8x16.splat (i32.const 2)))
  (local.set $bang (i8x16.splat (i32.const 0x21)))
  (local.set $slash (i8x16.splat (i32.const 0x5c)))
  ;; What may follow a backslash, by the exclusive or of its two halves: a quote, t, r, n or a backslash.
  (local.set $letters (v128.const i64x2 0x0000720074000022 0x0000000000005c6e))
  (local.set $half (i8x16.splat (i32.const 15)))
  (block $done
    (loop $next
      (local.set $low (v128.load (local.get $at)))
      (local.set $high (v128.load offset=16 (local.get $at)))
      (local.set $stops (i32.or
        (i8x16.bitmask (i8x16.lt_u (v128.xor (local.get $low) (local.get $two)) (local.get $bang)))
        (i32.shl (i8x16.bitmask (i8x16.lt_u (v128.xor (local.get $high) (local.get $two)) (local.get $bang))) (i32.const 16))))
      (local.set $slashes (i32.or
        (i8x16.bitmask (i8x16.eq (local.get $low) (local.get $slash)))
        (i32.shl (i8x16.bitmask (i8x16.eq (local.get $high) (local.get $slash))) (i32.const 16))))
      (local.set $starts (i32.and (local.get $slashes) (i32.xor (i32.const -0x55555556)
        (i32.sub (i32.or (i32.shl (local.get $slashes) (i32.const 1)) (i32.const -0x55555556)) (local.get $slashes)))))
      (local.set $stops (i32.and (local.get $stops) (i32.xor (i32.shl (local.get $starts) (i32.const 1)) (i32.const -1))))
      (local.set $stops (i32.or (local.get $stops) (i32.and (local.get $starts) (i32.shr_u (i32.xor (i32.const -1) (i32.or
        (i8x16.bitmask (i8x16.eq (local.get $low) (i8x16.swizzle (local.get $letters)
          (v128.and (v128.xor (local.get $low) (i16x8.shr_u (local.get $low) (i32.const 4))) (local.get $half)))))
        (i32.shl (i8x16.bitmask (i8x16.eq (local.get $high) (i8x16.swizzle (local.get $letters)
          (v128.and (v128.xor (local.get $high) (i16x8.shr_u (local.get $high) (i32.const 4))) (local.get $half))))) (i32.const 16))))
        (i32.const 1)))))
      (if (local.get $stops) (then
        (local.set $passed (i32.or (local.get $passed) (i32.and (local.get $slashes) (i32.xor (local.get $stops) (i32.sub (local.get $stops) (i32.const 1))))))
        (local.set $at (i32.add (local.get $at) (i32.ctz (local.get $stops))))
        (br $done)))
      (local.set $passed (i32.or (local.get $passed) (local.get $slashes)))
      (local.set $at (i32.add (local.get $at) (i32.const 32)))
      (if (i32.shr_u (local.get $starts) (i32.const 31)) (then (local.set $at (i32.sub (local.get $at) (i32.const 1)))))
      (br_if $next (i32.ge_u (local.get $last) (local.get $at)))))
  (i64.store offset=40 (local.get $frame) (i64.extend_i32_u (i32.sub (local.get $at) (local.get $text))))
  (i32.store8 offset=48 (local.get $frame) (i32.ne (local.get $passed) (i32.const 0)))
  (global.set 0 (i32.add (local.get $frame) (i32.const 8)))
  (i32.const 0))
