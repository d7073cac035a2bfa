// Package desk is what operators do. Commands, the JSON API and the console
// all go through a [Desk]. Each method that takes an [Actor] checks that they
// may do it, and leaves an entry in the audit log for what it changes.
//
// A topic has two files: orders.go holds the Desk's methods and their types,
// and api_orders.go the table of routes that lead to them. A method of the form
// func(ctx, Actor, In) (Out, error) is a route as it stands, and its types are
// its OpenAPI description.
package desk
