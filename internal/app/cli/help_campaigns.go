package cli

func (*importDistrictsCommand) Help() string {
	return examples("import districts districts.geojson", "import districts china.geojson --datum gcj02 --id-property adcode")
}

func (*importPOIsCommand) Help() string {
	return examples("import pois stores.csv --set stores",
		"import pois stores.xlsx --set stores --datum gcj02 --dry-run",
		"import pois stores.csv --set stores --skip-invalid --errors bad.csv")
}

func (*importCodesCommand) Help() string {
	return examples("import codes codes.csv --campaign spring --prize coffee")
}

func (*applyCommand) Help() string {
	return examples("apply spring.yaml --dry-run", "apply spring.yaml")
}

func (*simulateCommand) Help() string {
	return examples("simulate spring.yaml", "simulate spring.yaml --players 50000 --arrival 10m")
}

func (*pauseCommand) Help() string  { return examples("pause spring", "pause spring/rain") }
func (*resumeCommand) Help() string { return examples("resume spring", "resume spring/rain") }

func (*rollbackCommand) Help() string {
	return examples("rollback spring --dry-run", "rollback spring")
}

func (*blockCommand) Help() string   { return examples("block player-17 player-42", "block") }
func (*unblockCommand) Help() string { return examples("unblock player-17") }

func (*exportPOIsCommand) Help() string {
	return examples("export pois --set stores > stores.csv", "export pois --set stores --datum gcj02 --output stores.xlsx")
}

func (*exportCampaignCommand) Help() string { return examples("export campaign spring > spring.yaml") }
