// Package admin is what operators do. Commands and the JSON API both go through
// a [Desk], whose every method checks that its [Actor] may do it, and which
// changes nothing without an entry in the audit log.
//
// A topic has two files: orders.go holds the Desk's methods and their types,
// and api_orders.go the table of routes that lead to them. A method of the form
// func(ctx, Actor, In) (Out, error) is a route as it stands, and its types are
// its OpenAPI description.
package admin
