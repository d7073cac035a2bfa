package desk

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/redrain/redrain/internal/pressure"
	"github.com/redrain/redrain/internal/sqldb"
)

var overloadChoices = sqldb.NewTable[overloadRow]("admin_overload")

type overloadRow struct {
	ID       int64  `db:"id,key"`
	Step     string `db:"step"`
	By       string `db:"chosen_by"`
	AtMillis int64  `db:"chosen_at"`
}

// OverloadStep is what operators ask of all nodes.
type OverloadStep struct {
	Step string `json:"step" doc:"auto, with which each node follows its load; or normal, slow-refresh, older-counts or shed."`
}

// Overload is the operators' standing choice.
type Overload struct {
	OverloadStep
	By    string    `json:"by,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

// Overload says which step is forced. [Desk.Status] has the one in force on each node.
func (d *Desk) Overload(ctx context.Context, actor Actor) (Overload, error) {
	if err := actor.require(view); err != nil {
		return Overload{}, err
	}
	var row overloadRow
	err := d.db.GetContext(ctx, &row, overloadChoices.Select())
	if errors.Is(err, sql.ErrNoRows) {
		return Overload{OverloadStep: OverloadStep{string(pressure.Auto)}}, nil
	}
	return row.describe(), err
}

// SetOverload forces a step on all nodes, or returns them to automatic. They follow within a second.
func (d *Desk) SetOverload(ctx context.Context, actor Actor, in OverloadStep) (now Overload, err error) {
	err = d.record(ctx, actor, deed{operate, "overload.set", in.Step}, func() (effect, error) {
		if err := pressure.Choice(in.Step).Check(); err != nil {
			return effect{}, invalid("step", "%v", err)
		}
		if now, err = d.Overload(ctx, actor); err != nil || now.OverloadStep == in {
			return effect{}, err
		}
		before, row := now.OverloadStep, overloadRow{Step: in.Step, By: actor.Name, AtMillis: d.now().UnixMilli()}
		now = row.describe()
		return effect{true, before, in}, d.db.Write(ctx, func(tx *sqldb.Tx) error { return overloadChoices.Upsert(ctx, tx, row) })
	})
	return now, err
}

func (r overloadRow) describe() Overload {
	return Overload{OverloadStep{r.Step}, r.By, time.UnixMilli(r.AtMillis).UTC()}
}
