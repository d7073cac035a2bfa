package forget

import (
	"context"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// deleteMisses gives their tries back, so that what stays counts exactly the wins.
func deleteMisses(ctx context.Context, tx *sqldb.Tx, misses []tables.Draw) error {
	missed := map[tables.TryKey]int64{}
	var wanted []tables.Try
	for _, d := range misses {
		key := tables.TryKey{Player: d.Player, Campaign: d.Campaign, Round: d.Round, Task: d.Task, POI: d.POI}
		if missed[key]++; missed[key] == 1 {
			wanted = append(wanted, tables.Try{TryKey: key})
		}
	}
	tries, err := tables.Tries.Find(ctx, tx, wanted...)
	if err != nil {
		return err
	}
	var unused, ofWins []tables.Try
	for _, try := range tries {
		if try.Used -= missed[try.TryKey]; try.Used > 0 {
			ofWins = append(ofWins, try)
		} else {
			unused = append(unused, try)
		}
	}
	if err := tables.Tries.Delete(ctx, tx, unused...); err != nil {
		return err
	}
	if err := tables.Tries.Upsert(ctx, tx, ofWins...); err != nil {
		return err
	}
	return tables.Draws.Delete(ctx, tx, misses...)
}
