module github.com/jobscript/jobscript

go 1.26
