package cli

import (
	"io"

	"github.com/goccy/go-yaml"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

type exportPOIsCommand struct {
	Set   string    `required:"" placeholder:"ID" help:"The set to write."`
	Datum geo.Datum `placeholder:"D" help:"The datum to write: wgs84 (the default), gcj02 or bd09."`
	exportFlags
}

func (c *exportPOIsCommand) Run(e *env) error {
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	return c.write(e, func(out io.Writer, format string) error {
		return stores.Places.ExportPOIs(e.ctx, out, poi.ExportOptions{Set: c.Set, Datum: c.Datum, Format: format})
	})
}

type exportAwardsCommand struct {
	Campaign string `required:"" placeholder:"ID" help:"The campaign."`
	exportFlags
}

func (c *exportAwardsCommand) Run(e *env) error {
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	return c.write(e, func(out io.Writer, format string) error {
		return stores.Ledger.ExportAwards(e.ctx, out, lottery.ExportOptions{Campaign: c.Campaign, Format: format})
	})
}

type exportCampaignCommand struct {
	ID string `arg:"" help:"The campaign."`
}

func (c *exportCampaignCommand) Run(e *env) error {
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	revision, err := stores.Desk.Terms(e.ctx, owner(), admin.Ref{ID: c.ID})
	if err != nil {
		return err
	}
	file := revision.Campaign.YAML()
	if e.JSON {
		if file, err = yaml.YAMLToJSON(file); err != nil {
			return err
		}
	}
	_, err = e.stdout.Write(file)
	return err
}
