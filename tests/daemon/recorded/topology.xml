<?xml version="1.0" encoding="utf-8" ?>
<Report date="Thu Jan  7 17:57:34 2027" unixtime="1799344654" options="-q -o topology" >
<LinkSummary>
    <LinkCount>10</LinkCount>
    <Link id="0x0011750101000006:1">
        <Rate>100g</Rate>
        <Rate_Int>16</Rate_Int>
        <Internal>0</Internal>
        <Port id="0x0011750101000006:1">
            <NodeGUID>0x0011750101000006</NodeGUID>
            <PortGUID>0x0011750101000006</PortGUID>
            <PortNum>1</PortNum>
            <NodeType>FI</NodeType>
            <NodeType_Int>1</NodeType_Int>
            <NodeDesc>node002 hfi1_0</NodeDesc>
        </Port>
        <Port id="0x00117501026a3b00:1">
            <NodeGUID>0x00117501026a3b00</NodeGUID>
            <PortNum>1</PortNum>
            <NodeType>SW</NodeType>
            <NodeType_Int>2</NodeType_Int>
            <NodeDesc>edge01</NodeDesc>
        </Port>
    </Link>
    <Link id="0x00117501026a3b01:48">
        <Rate>100g</Rate>
        <Rate_Int>16</Rate_Int>
        <Internal>0</Internal>
        <Port id="0x00117501026a3b01:48">
            <NodeGUID>0x00117501026a3b01</NodeGUID>
            <PortNum>48</PortNum>
            <NodeType>SW</NodeType>
            <NodeType_Int>2</NodeType_Int>
            <NodeDesc>edge02</NodeDesc>
        </Port>
        <Port id="0x00117501026a3b02:2">
            <NodeGUID>0x00117501026a3b02</NodeGUID>
            <PortNum>2</PortNum>
            <NodeType>SW</NodeType>
            <NodeType_Int>2</NodeType_Int>
            <NodeDesc>spine01</NodeDesc>
        </Port>
    </Link>
</LinkSummary>
</Report>
