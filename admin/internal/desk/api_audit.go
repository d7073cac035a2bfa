package desk

func auditRoutes() []route {
	return []route{
		newRoute("GET /audit", view, "Read the audit log, newest first", (*Desk).Audit),
	}
}
