package desk

func accessRoutes() []route {
	return []route{
		newRoute("GET /accounts", controlAccess, "List the console's accounts", withoutInput((*Desk).Accounts)),
		newRoute("POST /accounts", controlAccess, "Add an account", (*Desk).AddAccount, codeNameTaken),
		newRoute("POST /accounts/{id}/password", controlAccess, "Reset a password, and end the account's sign-ins", (*Desk).ResetPassword),
		newRoute("POST /accounts/{id}/remove", controlAccess, "Remove an account", (*Desk).RemoveAccount, codeLastOwner),
		newRoute("GET /tokens", controlAccess, "List the tokens that work", withoutInput((*Desk).Tokens)),
		newRoute("POST /tokens", controlAccess, "Make a token", (*Desk).AddToken, codeNameTaken),
		newRoute("POST /tokens/{id}/revoke", controlAccess, "End a token", (*Desk).RevokeToken),
	}
}
