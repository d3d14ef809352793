-- Edits a game in Neovim, through its own client. Text that is not ASCII comes before each name that is
-- asked about, since the protocol counts in UTF-16 and the editor in bytes.

local GAME = {
  'import math;',
  'import "parts.gpl";',
  '/// Points so far.',
  'int score;',
  'circle ball;',
  'on space {',
  '    print("é🙂" + scoer);',
  '    print("é🙂" + clamp(score, 0, bonus));',
  '}',
}

local function lines() return vim.api.nvim_buf_get_lines(0, 0, -1, true) end
local function set_line(number, text) vim.api.nvim_buf_set_lines(0, number - 1, number, true, { text }) end
local function check(found, wanted) assert(vim.deep_equal(found, wanted), debug.traceback(vim.inspect(found))) end
local function has(text, words) assert(text:find(words, 1, true), debug.traceback(text)) end

local function diagnostics(is_ready)
  assert(vim.wait(20000, function() return is_ready(vim.diagnostic.get(0)) end), vim.inspect(vim.diagnostic.get(0)))
  return vim.diagnostic.get(0)
end

local function run()
  vim.fn.writefile({ 'int bonus = 5;' }, 'parts.gpl')
  vim.fn.writefile(GAME, 'main.gpl')
  vim.cmd('set hidden virtualedit=onemore | edit main.gpl')
  local id = vim.lsp.start_client({ cmd = { vim.env.GPLC, 'lsp' }, root_dir = vim.fn.getcwd(), flags = { debounce_text_changes = 0 } })
  vim.lsp.buf_attach_client(0, id)

  local function ask(method, line, before, more)
    vim.api.nvim_win_set_cursor(0, { line, select(2, lines()[line]:find(before, 1, true)) })
    local params = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), more or {})
    local answer = vim.lsp.get_client_by_id(id).request_sync('textDocument/' .. method, params, 20000, 0)
    return answer.result, answer.err
  end
  local function offers(line, before)
    local result = ask('completion', line, before)
    return ' ' .. table.concat(vim.tbl_map(function(item) return item.label end, result.items or result), ' ') .. ' '
  end

  local function is_error(found) return found.severity == vim.diagnostic.severity.ERROR end
  local mistake = vim.tbl_filter(is_error, diagnostics(function(all) return #all > 0 end))[1]
  check(lines()[mistake.lnum + 1]:sub(mistake.col + 1, mistake.end_col), 'scoer')
  has(mistake.message, 'did you mean `score`')

  -- All of this works with a syntax error in the file.
  set_line(7, '    print("é🙂" + ball.')
  diagnostics(function(all) return #all == 1 and not all[1].message:find('scoer') end)
  has(offers(7, 'ball.'), ' radius ')
  has(ask('hover', 8, '(sc').contents.value, 'Points so far.')
  has(ask('hover', 8, 'cla').contents.value, 'clamp(')
  local library = ask('definition', 8, 'cla')[1]
  has(vim.fn.readfile(vim.uri_to_fname(library.uri))[library.range.start.line + 1], 'clamp(')
  has(ask('definition', 8, 'bon')[1].uri, 'parts.gpl')
  check(vim.tbl_map(function(symbol) return symbol.name end, ask('documentSymbol', 1, 'i')), { 'score', 'ball', 'on space' })
  set_line(7, '    print("é🙂" + s')
  for _, name in ipairs({ ' score ', ' ship_image ', ' bonus ' }) do has(offers(7, '+ s'), name) end

  -- Whatever is half typed, the locals before it and the names after it are still known.
  for _, typed in ipairs({ 'if (ball.', 'for (int i = 0; i < ball.', 'clamp(1, ball.', 'int n = ball.', 'print(`{ball.}`);' }) do
    set_line(7, '    circle near_by; ' .. typed)
    has(offers(7, 'ball.'), ' radius ')
    has(offers(7, 'by; '), ' near_by ')
    has(ask('hover', 7, 'nea').contents.value, 'circle near_by')
    has(ask('hover', 8, '(sc').contents.value, 'int score')
  end
  set_line(7, '    print(`\\q {ball.')
  has(offers(7, 'ball.'), ' radius ')

  set_line(7, 'print("é🙂"+score+ball.x);')
  diagnostics(function(all) return #all == 0 end)
  check(#ask('references', 8, '(sc', { context = { includeDeclaration = true } }), 3)
  has(select(2, ask('rename', 8, '(sc', { newName = 'ball' })).message, 'clash')
  has(select(2, ask('rename', 8, '(sc', { newName = 'tick_rate' })).message, 'a meaning of its own')
  has(select(2, ask('rename', 8, 'cla', { newName = 'limit' })).message, "not the program's own")
  vim.lsp.util.apply_workspace_edit(ask('rename', 8, '(sc', { newName = 'points' }), 'utf-16')
  vim.lsp.util.apply_text_edits(ask('formatting', 1, 'i'), vim.api.nvim_get_current_buf(), 'utf-16')
  check({ lines()[4], lines()[7] }, { 'int points;', '    print("é🙂" + points + ball.x);' })
  check(vim.tbl_count(ask('rename', 8, 'bon', { newName = 'extra' }).changes), 2)

  -- Structs, enums and unnamed functions.
  vim.fn.writefile({
    'enum Mode { TITLE, OVER }',
    '/// A place to stand.',
    'struct Room { int width; Mode mode; }',
    'Room[] rooms = {Room(width = 2)};',
    'int(Room) measure = (room) => room.width;',
    'on space { print(measure(rooms[0]) + rooms[0].width + Mode.OVER); }',
  }, 'data.gpl')
  vim.cmd('edit data.gpl')
  vim.lsp.buf_attach_client(0, id)
  has(offers(6, '+ rooms[0].'), ' width ')
  has(offers(5, '=> room.'), ' mode ')
  has(offers(6, 'Mode.'), ' TITLE ')
  has(ask('hover', 4, 'Ro').contents.value, 'A place to stand.')
  check(ask('definition', 6, 'Mode.OV')[1].range.start.line, 0)
  check(#ask('references', 3, 'wi', { context = { includeDeclaration = true } }), 4)
  check(vim.tbl_map(function(symbol) return symbol.name end, ask('documentSymbol', 1, 'e'))[2], 'Room')
  vim.lsp.util.apply_workspace_edit(ask('rename', 3, 'Ro', { newName = 'Hall' }), 'utf-16')
  check(lines()[4], 'Hall[] rooms = {Hall(width = 2)};')

-- A rename reaches importers that are far above, indirect, among many files, or in `tests`.
  vim.fn.mkdir('far/a/b', 'p')
  vim.fn.mkdir('far/tests/more', 'p')
  for number = 1, 120 do vim.fn.writefile({ 'int depth;' }, 'far/a/b/' .. number .. '.gpl') end
  vim.fn.writefile({ 'int depth;' }, 'far/a/b/low.gpl')
  vim.fn.writefile({ 'import "b/low.gpl";', 'int twice = 2 * depth;' }, 'far/a/middle.gpl')
  vim.fn.writefile({ 'import "a/middle.gpl";', 'int one = depth;' }, 'far/main.gpl')
  vim.fn.writefile({ 'import "../../main.gpl";', 'int two = depth;' }, 'far/tests/more/whole.gpl')
  vim.fn.writefile({ 'import "../a/b/low.gpl";', 'int three = depth;' }, 'far/tests/part.gpl')
  for file, line in pairs({ ['far/a/b/low.gpl'] = 1, ['far/main.gpl'] = 2 }) do
    vim.cmd('edit ' .. file)
    vim.lsp.buf_attach_client(0, id)
    check(vim.tbl_count(ask('rename', line, 'dep', { newName = 'height' }).changes), 5)
  end
  vim.fn.writefile({ 'import "../main.gpl";', 'import "gone.gpl";', 'int four = depth;' }, 'far/tests/broken.gpl')
  vim.cmd('edit far/main.gpl')
  has(select(2, ask('rename', 2, 'dep', { newName = 'height' })).message, 'broken.gpl')
end

local is_sound, problem = pcall(run)
io.stderr:write(is_sound and 'all checked' or tostring(problem))
vim.cmd(is_sound and 'qall!' or 'cquit')
