package database

import "errors"

// SQLState returns the code with which the server refused a statement; "" if err is no answer of the server's.
func SQLState(err error) string {
	if answer, ok := errors.AsType[*refusal](err); ok {
		return answer.state
	}
	return ""
}
