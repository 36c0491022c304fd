' The rest of this class is duesbook's own.

' Four hex digits for each UTF-16 unit, which mean nothing to a shell. launch.py reads them back.
Private Function WorkbookNameInHex() As String
    Dim bookName As String, digits As String
    Dim i As Long
    bookName = ActiveWorkbook.Name
    For i = 1 To Len(bookName)
        digits = digits & Right$("000" & Hex$(AscW(Mid$(bookName, i, 1)) And &HFFFF&), 4)
    Next i
    WorkbookNameInHex = digits
End Function

Private Function ShellQuoted(ByVal text As String) As String
    ShellQuoted = "'" & Replace(text, "'", "'\''") & "'"
End Function

' Python words its own failures, so this is reached when it could not start or was cut short.
Private Sub ShowError(ByVal logFile As String)
    #If Mac Then
        ' CleanUp is about to delete the log.
        On Error Resume Next
        FileCopy logFile, logFile & ".txt"
        On Error GoTo 0
        logFile = logFile & ".txt"
    #End If
    DuesbookTell "duesbook could not start, or could not reach Excel. Close any other dialog and try again: no row is ever posted twice." & vbNewLine & vbNewLine & _
        "If this comes back, ask whoever set up duesbook to run 'duesbook addin install' again. The details are in " & logFile, True
End Sub
