package desk

func placeRoutes() []route {
	return []route{
		newRoute("GET /districts/outlines", view, "Read districts' boundaries, thinned for a map", (*Desk).Outlines),
		newRoute("GET /sets", view, "List the sets of POIs", withoutInput((*Desk).Sets)),
		newRoute("GET /sets/{id}", view, "Read a set, and what uses it", (*Desk).Set),
		newRoute("GET /sets/{id}/map", view, "Read the points in a view, or their density", (*Desk).sketchSet),
		newRoute("GET /sets/{id}/export", view, "Download a set", (*Desk).exportSet),
		newRoute("GET /sets/{id}/points", view, "Search a set", (*Desk).Points),
		newRoute("POST /sets/{id}/points", operate, "Add a point", (*Desk).AddPoint, codePointTaken),
		newRoute("POST /sets/{id}/points/move", operate, "Move or rename a point", (*Desk).MovePoint),
		newRoute("POST /sets/{id}/points/remove", operate, "Remove a point", (*Desk).RemovePoint, codeLastPoint),

		newRoute("GET /codes/prizes", view, "List the prizes that take a partner's codes", withoutInput((*Desk).CodePrizes)),
		newRoute("GET /uploads", operate, "List uploads, newest first", (*Desk).Uploads),
		newRoute("POST /uploads", operate, "Upload POIs, districts or codes, and start to check them", (*Desk).AddUpload, codeUploadsFull).UpTo(MaxUploadBytes),
		newRoute("GET /uploads/{id}", operate, "Read an upload's progress and findings", (*Desk).Upload),
		newRoute("GET /uploads/{id}/errors", operate, "Download all bad rows of a file of POIs", (*Desk).uploadBadRows),
		newRoute("POST /uploads/{id}/check", operate, "Check an upload again with other settings", (*Desk).CorrectUpload, codeUploadState),
		newRoute("POST /uploads/{id}/confirm", operate, "Start to import an upload", (*Desk).ConfirmUpload, codeUploadState),
		newRoute("POST /uploads/{id}/cancel", operate, "Stop an upload, and discard its file", (*Desk).CancelUpload),
	}
}
