//go:build js && wasm

package main

import (
	"iter"
	"net/http"
	"syscall/js"
)

// serve hands the fetch events of entry.ts to handler, and never returns. It has the shape
// of Serve in github.com/syumai/workers, but passes on no request body.
//
// A handler runs as a coroutine, inside synchronous calls from JavaScript: Workers forbid
// one request to wait on another's promise or timer. It pauses at each write, so a slow
// client holds one chunk and not a whole body.
func serve(handler http.Handler) {
	js.Global().Set("rundownServe", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return respond(handler, args[0].String(), args[1].String(), args[2])
	}))
	select {}
}

// respond runs handler up to its first write, and returns an Answer of entry.ts.
func respond(handler http.Handler, method, url string, headers js.Value) any {
	request, err := http.NewRequest(method, url, nil)
	if err != nil {
		return map[string]any{"status": http.StatusBadRequest, "headers": []any{}}
	}
	for i := range headers.Length() {
		pair := headers.Index(i)
		request.Header.Add(pair.Index(0).String(), pair.Index(1).String())
	}
	w := &response{header: http.Header{}, status: http.StatusOK}
	next, stop := iter.Pull(func(yield func([]byte) bool) {
		w.yield = yield
		handler.ServeHTTP(w, request)
	})
	chunk, more := next()
	answer := map[string]any{"status": w.status, "headers": w.headerPairs()}
	if !more || method == http.MethodHead {
		stop()
		return answer
	}
	var read js.Func
	read = js.FuncOf(func(_ js.Value, args []js.Value) any {
		buffer := args[0]
		for more && len(chunk) == 0 {
			chunk, more = next()
		}
		if !more || buffer.IsNull() {
			stop()
			read.Release()
			return 0
		}
		copied := js.CopyBytesToJS(buffer, chunk)
		chunk = chunk[copied:]
		return copied
	})
	answer["read"] = read
	return answer
}

type response struct {
	header http.Header
	status int
	yield  func([]byte) bool
}

func (w *response) Header() http.Header { return w.header }

func (w *response) WriteHeader(status int) { w.status = status }

func (w *response) Write(chunk []byte) (int, error) {
	if !w.yield(chunk) {
		return 0, http.ErrAbortHandler
	}
	return len(chunk), nil
}

func (w *response) headerPairs() []any {
	var pairs []any
	for name, values := range w.header {
		for _, value := range values {
			pairs = append(pairs, []any{name, value})
		}
	}
	return pairs
}
