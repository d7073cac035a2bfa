// Package admin is what operators do to campaigns. Every way of publishing
// goes through a [Publisher], so that all get the same checks and the same
// review of what changes and what it can cost.
package admin
