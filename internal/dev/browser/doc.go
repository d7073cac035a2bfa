// Package browser holds the tests that use a whole node in a real browser.
package browser
