// Package webhook delivers the events of orders as Standard Webhooks.
//
// Every event is sent at least once, under one id and with one body, unless it
// asks for a payment that its order no longer awaits. One node at a time holds
// an endpoint, by a lease, so an event needs no claim of its own and a crash
// leaves it pending. A receiver is asked to pay only after the order is
// committed as paying. Neither secrets nor URLs reach a log or the database.
package webhook
