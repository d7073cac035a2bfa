// Package rules decides draws and edits. It is the one place where the rules
// are written: everything here is a pure function of a campaign, what the
// ledger holds, a time and dice. Ledgers store and do not decide.
package rules
