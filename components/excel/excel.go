// Package excel holds the components that read and write Excel workbooks.
package excel

import (
	"errors"
	"io"
	"strings"

	"github.com/jobscript/jobscript/components/excel/xls"
	"github.com/jobscript/jobscript/components/excel/xlsx"
	"github.com/jobscript/jobscript/components/internal/example"
	"github.com/jobscript/jobscript/interp/component"
)

// Specs returns the components of the family.
func Specs() []*component.Spec { return []*component.Spec{input(), output()} }

// isLegacy tells .xls from .xlsx by content, since Talend writes either under any name.
func isLegacy(file io.ReaderAt) (bool, error) {
	start := make([]byte, len(xls.Signature))
	n, err := file.ReadAt(start, 0)
	switch text := string(start[:n]); {
	case text == xls.Signature || strings.HasPrefix(text, xlsx.Signature):
		return text == xls.Signature, nil
	case err != nil && err != io.EOF:
		return false, err
	case n == 0:
		return false, errors.New("the file is empty")
	}
	return false, errors.New("the file is no Excel workbook: if it is CSV, HTML or XML under that name, save it as .xlsx or read it as what it is")
}

func roundTrip() component.Example {
	const file, columns = `FILENAME: "\"stock.xlsx\""`, "part qty:Integer"
	return component.Example{
		Script: example.Script(example.Rows(columns, "bolt;4", "=nut;12"),
			example.Step{Type: "tFileOutputExcel", Settings: file + `, SHEETNAME: "\"Stock\"", INCLUDEHEADER: "true"`, Link: "COMPONENT_OK"},
			example.Step{Type: "tFileInputExcel", Settings: file + `, HEADER: "1"`, Columns: columns}, example.Log),
		Prints: "bolt|4\n=nut|12\n",
	}
}
