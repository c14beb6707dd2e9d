package parser

import (
	"fmt"

	"github.com/magiconair/properties"
)

// Property is one line of a properties file.
type Property struct{ Name, Value string }

// ReadProperties reads a file of context values, in Java's properties format and in UTF-8.
func ReadProperties(path string) ([]Property, error) {
	file, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	values, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(file.Text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var all []Property
	for _, name := range values.Keys() {
		all = append(all, Property{name, values.GetString(name, "")})
	}
	return all, nil
}
