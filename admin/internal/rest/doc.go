// Package rest turns typed functions into JSON routes, and derives their
// OpenAPI description from the same types, so that the two cannot drift apart.
//
// The fields of an input are tagged `path:"id" json:"-"`, `query:"limit"` or
// `json:"reason"`. A JSON field is required unless it is omitempty or omitzero,
// and a `doc` tag describes any field. Input is bounded and strict: what a route
// does not know is refused by name.
//
// An io.Reader tagged `body:"file" json:"-"` gets the body as a stream, and a
// function that returns a [File] answers with one.
package rest
