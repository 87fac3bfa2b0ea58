<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" cpuset="0x3" complete_cpuset="0x3" nodeset="0x3" complete_nodeset="0x3" allowed_cpuset="0x3" allowed_nodeset="0x3">
    <object type="Package" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" os_index="0">
      <info name="CPUModel" value="Test CPU"/>
      <object type="NUMANode" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" os_index="0" local_memory="1073741824"/>
      <object type="L2Cache" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" cache_size="524288" depth="2" cache_type="0">
        <object type="L1Cache" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" cache_size="32768" depth="1" cache_type="1">
          <object type="Core" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" os_index="0">
            <object type="PU" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1" os_index="0"/>
          </object>
        </object>
      </object>
      <object type="PCIDev" pci_busid="0000:03:00.0" pci_type="0300 [1a03:2000] [0000:0000] 00"/>
    </object>
    <object type="Package" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" os_index="1">
      <info name="CPUModel" value="Test CPU"/>
      <object type="NUMANode" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" os_index="1" local_memory="1073741824"/>
      <object type="L2Cache" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" cache_size="524288" depth="2" cache_type="0">
        <object type="L1Cache" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" cache_size="32768" depth="1" cache_type="1">
          <object type="Core" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" os_index="1">
            <object type="PU" cpuset="0x2" complete_cpuset="0x2" nodeset="0x2" complete_nodeset="0x2" os_index="1"/>
          </object>
        </object>
      </object>
      <object type="PCIDev" pci_busid="0000:83:00.0" pci_type="0300 [1002:73bf] [0000:0000] 00">
        <info name="PCIDevice" value="Navi 21"/>
      </object>
    </object>
  </object>
</topology>
