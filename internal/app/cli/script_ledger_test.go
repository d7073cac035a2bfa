package cli_test

import (
	"context"
	"errors"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

// win has a player win a task of spring at a time, and puts the award's id and
// code into $NAME and $NAME_CODE: win NAME TASK TIME.
func win(ts *testscript.TestScript, _ bool, args []string) {
	at, err := time.Parse(time.RFC3339, args[2])
	ts.Check(err)
	ctx := context.Background()
	stores, err := node.OpenStores(ctx, node.Settings{DataDir: ts.MkAbs("redrain-data"), Now: func() time.Time { return at }})
	ts.Check(err)
	result, err := stores.Ledger.Draw(ctx, lottery.Request{
		Player: args[0] + "\x1b[2J\n", Key: "key", Campaign: "spring", Task: args[1], POI: "a", Revision: 1, Place: &lottery.Place{},
	})
	ts.Check(errors.Join(err, stores.Close()))
	ts.Setenv(args[0], result.Award.ID)
	ts.Setenv(args[0]+"_CODE", result.Award.Code)
}

// editLedger runs a statement behind the product's back: ledger SQL.
func editLedger(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sqldb.OpenSQLite(context.Background(), ts.MkAbs("redrain-data/ledger.db"))
	ts.Check(err)
	_, err = db.Exec(args[0])
	ts.Check(errors.Join(err, db.Close()))
}
