package rest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

// Route is one method on one path. Caller is whatever identifies who asks.
type Route[Caller any] struct {
	Summary, Description string
	// Conflicts are the codes with which it may answer 409.
	Conflicts []string
	// MaxBodyBytes is 64 KiB if zero.
	MaxBodyBytes int64
	// Admit runs before any input is read.
	Admit func(Caller) error

	method, path string
	in, out      reflect.Type
	serve        func(w http.ResponseWriter, r *http.Request, caller Caller, limitBytes int64) error
}

// NewRoute leads a pattern such as "POST /orders/{id}/paid" to a function. In is a struct.
func NewRoute[Caller, In, Out any](pattern string, call func(context.Context, Caller, In) (Out, error)) Route[Caller] {
	route := Route[Caller]{in: reflect.TypeFor[In](), out: reflect.TypeFor[Out]()}
	route.method, route.path, _ = strings.Cut(pattern, " ")
	route.serve = func(w http.ResponseWriter, r *http.Request, caller Caller, limitBytes int64) error {
		var in In
		if err := readInput(w, r, reflect.ValueOf(&in).Elem(), limitBytes); err != nil {
			return err
		}
		out, err := call(r.Context(), caller, in)
		if _, over := errors.AsType[*http.MaxBytesError](err); over {
			return tooLarge(limitBytes)
		}
		if err != nil {
			return err
		}
		if file, ok := any(out).(File); ok {
			return file.Send(w)
		}
		return send(w, http.StatusOK, "application/json", out)
	}
	return route
}

// UpTo returns the route with another limit on its body.
func (r Route[Caller]) UpTo(bodyBytes int64) Route[Caller] {
	r.MaxBodyBytes = bodyBytes
	return r
}

func (r Route[Caller]) limitBytes() int64 { return cmp.Or(r.MaxBodyBytes, defaultBodyBytes) }

// Router finds a request's route.
type Router[Caller any] struct {
	root   string
	paths  *http.ServeMux
	routes map[string]map[string]Route[Caller] // by path, then method
}

// NewRouter serves routes under a root such as "/api". It panics if two collide.
func NewRouter[Caller any](root string, routes []Route[Caller]) *Router[Caller] {
	router := &Router[Caller]{root, http.NewServeMux(), map[string]map[string]Route[Caller]{}}
	for _, route := range routes {
		path := root + route.path
		if router.routes[path] == nil {
			router.routes[path] = map[string]Route[Caller]{}
			router.paths.Handle(path, http.NotFoundHandler())
		}
		if _, taken := router.routes[path][route.method]; taken {
			panic("two routes for " + route.method + " " + path)
		}
		router.routes[path][route.method] = route
	}
	return router
}

// Pattern returns the path of a request's route, which holds nothing that the client wrote.
func (router *Router[Caller]) Pattern(r *http.Request) string {
	_, pattern := router.paths.Handler(r)
	return pattern
}

// Serve answers a request, or returns an error and has written nothing.
func (router *Router[Caller]) Serve(w http.ResponseWriter, r *http.Request, caller Caller) error {
	pattern := router.Pattern(r)
	methods := router.routes[pattern]
	if methods == nil || !setPathValues(r, pattern) {
		return Problem{Status: http.StatusNotFound, Code: "not_found", Detail: "there is no such route; " + router.root + "/openapi.json lists them"}
	}
	route, ok := methods[r.Method]
	if !ok {
		allowed := strings.Join(slices.Sorted(maps.Keys(methods)), ", ")
		w.Header().Set("Allow", allowed)
		return Problem{Status: http.StatusMethodNotAllowed, Code: "invalid_request", Field: "method", Detail: "method must be " + allowed}
	}
	if err := route.Admit(caller); err != nil {
		return err
	}
	return route.serve(w, r, caller, route.limitBytes())
}
