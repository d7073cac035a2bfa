// Package lottery runs draws and keeps the ledger of what they gave away.
//
// A [Ledger] lives in SQLite or MySQL, and any number of processes may share
// one. Whatever races, retries and crashes happen:
//
//   - no pool issues more than its stock or its budget;
//   - a draw is answered only after it is durable;
//   - one key has one answer and at most one award;
//   - tries, quotas, cooldowns and pace hold across all processes;
//   - no edit restores issued stock or lifts a pause.
//
// A draw ends in a [Result], in a [Refusal], which has changed nothing, or in
// another error, after which its outcome is unknown and the caller sends the
// same key again.
package lottery
