$[ parts/base.mm $]
$[ parts/two.mm $]
