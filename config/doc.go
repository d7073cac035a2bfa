// Package config reads, checks and keeps campaigns.
//
// [Parse] turns a campaign file into a [Campaign], or names every problem in it
// with its line. [Campaign.Resolve] checks it against the imported sets and
// districts and fixes the pools in a [Revision]. A [Store] numbers revisions
// and keeps them, and a [Catalog] holds the published ones for serving.
//
// Every key of the file is one row of a table, which [Keys] shows to forms.
//
// Ids, counts, money and chances are taken from the text as written and never
// pass through floating point. The stock and the budget of all pools of a
// revision each add up to a number that fits an int64. Days and rounds are
// counted in the campaign's time zone, never in the server's.
//
// Campaigns, revisions and catalogs do not change once they are made, so any
// number of goroutines may share them. Callers must not write to their fields.
package config
